# An axis for shares.
load "panel.gp"
set xrange [0:1]
set xtics ("0%%" 0, "25%%" 0.25, "50%%" 0.5, "75%%" 0.75, "100%%" 1)
