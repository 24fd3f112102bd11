py.install_sources('__init__.py', subdir: 'benchmark_lasso/_native')
