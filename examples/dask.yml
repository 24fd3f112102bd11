# Two workers on this machine. Needs: pip install "dask[distributed]"
backend: dask
dask_n_workers: 2
dask_threads_per_worker: 1
dask_host: 127.0.0.1
dask_dashboard_address: null
