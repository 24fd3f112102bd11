project(
  'benchmark_lasso',
  'c', 'cython',
  default_options: ['buildtype=release', 'c_std=c11'],
  meson_version: '>=1.4',
)

py = import('python').find_installation(pure: false)
package_dir = py.get_install_dir() / 'benchmark_lasso'

install_subdir(
  'benchmark_lasso',
  install_dir: py.get_install_dir(),
  exclude_directories: ['_native'],
)
subdir('benchmark_lasso/_native')

# The plugins live once, at the root, where benchopt looks. The wheel carries them as data.
install_data('objective.py', 'config.yml', install_dir: package_dir / 'benchmark')
foreach folder : ['datasets', 'plots', 'solvers']
  install_subdir(folder, install_dir: package_dir / 'benchmark')
endforeach
# `run --rivals best` reads these.
foreach suite : ['dantzig', 'path', 'speed']
  install_data('results' / suite / 'results.parquet', install_dir: package_dir / 'benchmark/results' / suite)
endforeach
