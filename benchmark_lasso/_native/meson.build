py.install_sources(
  '__init__.py',
  'dantzig.pyi', 'dense.pyi', 'design.pyi', 'homotopy.pyi', 'lasso.pyi', 'moments.pyi',
  'neighborhood.pyi', 'row_major.pyi', 'sparse.pyi',
  subdir: 'benchmark_lasso/_native',
)

checked = get_option('boundscheck').to_string()
directives = [
  'language_level=3', 'cdivision=True', 'wraparound=False', 'auto_pickle=False',
  'boundscheck=' + (checked == 'true' ? 'True' : 'False'),
]
cc = meson.get_compiler('c')
libm = cc.find_library('m', required: false)
# Fused multiply-adds and vectorised square roots, with none of -ffast-math's reordering.
c_args = cc.get_supported_arguments('-ffp-contract=fast', '-fno-math-errno', '-Wno-psabi')

foreach name : [
  'active_set', 'basis', 'certificate', 'cholesky', 'dantzig', 'dense', 'descent', 'design',
  'homotopy', 'lasso', 'moments', 'neighborhood', 'row_major', 'screen', 'simplex', 'sketch',
  'sparse', 'working_set', 'workspace',
]
  py.extension_module(
    name,
    name + '.pyx',
    cython_args: ['-X', ','.join(directives), '-I', meson.project_source_root()],
    c_args: c_args,
    dependencies: libm,
    install: true,
    subdir: 'benchmark_lasso/_native',
  )
endforeach
