# Moves to the next panel, and writes `axis` under it.
if (panel) { unset label }
panel = panel + 1
panel_width = (panels_right - panels_left + panel_gap) / panels - panel_gap
panel_left = panels_left + (panel - 1) * (panel_width + panel_gap)
set lmargin at screen X(panel_left)
set rmargin at screen X(panel_left + panel_width)
set label axis at screen X(panel_left + panel_width / 2.0), Y(panels_top + depth + 36) \
	center textcolor rgb ink

# The panel's largest value, and a round step that gives it about five ticks.
largest = 0
stats [*:*] [*:*] data every ::1 using \
	(largest = shown(VALUE) > largest ? column(VALUE) : largest, 0) nooutput
rough = (largest > 0 ? largest : 1) / 5.0
tens = 10.0 ** floor(log10(rough))
step = tens * (rough <= tens ? 1 : rough <= 2 * tens ? 2 : rough <= 5 * tens ? 5 : 10)
axis_end = step * ceil(5.02 * rough / step)
