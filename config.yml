# benchopt's own page. Its default bar chart is left out: it times each solver to that solver's
# own best value, so one that never moves wins.
plots:
  - objective_curve
plot_configs:
  Certified suboptimality:
    plot_kind: objective_curve
    objective_curve_objective_column: objective_suboptimality
    scale: loglog
