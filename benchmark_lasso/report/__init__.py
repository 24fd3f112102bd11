"""From results tables to statistics, figures and one self-contained page."""
