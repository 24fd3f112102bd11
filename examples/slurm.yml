# One SLURM job for each curve. Needs: pip install submitit
# Not tested on a real cluster.
backend: submitit
slurm_partition: normal  # yours
slurm_time: "00:10:00"  # start-up, the data, the reference solve, compilation and --timeout
slurm_cpus_per_task: 1
slurm_mem: 8G
slurm_array_parallelism: 20  # jobs at a time
slurm_exclusive: true  # a node to itself, so that no neighbour disturbs a timing
# slurm_constraint: skylake  # one kind of processor, or the report splits the leaderboards
