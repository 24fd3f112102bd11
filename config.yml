# benchopt's own page shows the plots in plots/. Its default bar chart is left out: it times each
# solver to that solver's own best value, so one that never moves wins.
plots:
  - suboptimality
  - leaderboard
  - performance_profile
plot_configs:
  Certified suboptimality:
    plot_kind: suboptimality
    scale: loglog
  Leaderboard:
    plot_kind: leaderboard
  Performance profile:
    plot_kind: performance_profile
    scale: semilog-x
