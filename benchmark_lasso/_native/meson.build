cc = meson.get_compiler('c')
# Fused multiply-adds and vectorised square roots, with none of -ffast-math's reordering.
c_args = cc.get_supported_arguments('-ffp-contract=fast', '-fno-math-errno', '-Wno-psabi')

widths = {'16': [], '32': ['-march=x86-64-v3'], '64': ['-march=x86-64-v4']}
widest = host_machine.cpu_family() == 'x86_64' ? get_option('widest_vectors') : '16'
kernels = []
foreach bytes, flags : widths
  if bytes.to_int() > widest.to_int()
    continue
  endif
  kernels += static_library(
    'kernels_' + bytes,
    'kernels/kernels.c',
    c_args: c_args + flags + ['-DBUILD_BYTES=' + bytes],
    gnu_symbol_visibility: 'hidden',
  )
endforeach

directives = 'language_level=3,cdivision=True,auto_pickle=False,binding=False'
native_root = include_directories('.')
libraries = [cc.find_library('m', required: false), dependency('threads')]
modules = {
  '.': ['costs'],
  'dantzig': ['basis', 'dantzig', 'simplex', 'splitting'],
  'lasso': [
    'active_set', 'certificate', 'descent', 'homotopy', 'lasso', 'narrow_columns', 'neighborhood',
    'subproblem',
  ],
  'matrix': ['column_major', 'design', 'matrix', 'moments', 'row_major', 'sparse'],
  'runtime': ['threads', 'workspace'],
  'working': ['cholesky', 'copies', 'screen', 'shadow', 'working_set'],
}
foreach folder, names : modules
  subdir_name = 'benchmark_lasso/_native' / folder
  py.install_sources(folder / '__init__.py', subdir: subdir_name)
  foreach name : names
    py.extension_module(
      name,
      folder / name + '.pyx',
      cython_args: ['-X', directives, '-I', meson.project_source_root()],
      c_args: c_args + ['-DWIDEST_BYTES=' + widest],
      include_directories: native_root,
      link_with: kernels,
      dependencies: libraries,
      install: true,
      subdir: subdir_name,
    )
    if import('fs').exists(folder / name + '.pyi')
      py.install_sources(folder / name + '.pyi', subdir: subdir_name)
    endif
  endforeach
endforeach
