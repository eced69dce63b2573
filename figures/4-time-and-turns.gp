# Column 9 is 1 where a row holds all the questions of a set-up, and 0 where it holds one question.
stats data every ::1 using 9:5 nooutput
pooled = STATS_max_x > 0
setups = STATS_max_y
panels = 2
legend = !pooled
row_height = pooled ? 36 : 12 + 3.5 * setups
load "rows.gp"

aside(unused) = pooled ? jitter(0) : (column(SERIES) - (setups + 1) / 2.0) * 3.5
do for [measure in "Seconds Turns"] {
	axis = measure
	load "panel.gp"
	if (largest == 0) { set label "not reported" at graph 0.5, 0.5 center front textcolor rgb soft }
	set xrange [0:axis_end]
	set xtics 0, (measure eq "Turns" ? max(1, step) : step) format "%.10g"
	plot data every ::1 using (0):(starts_row(int($0) + 1) ? row(0) : NaN):(axis_end):(0) \
			with vectors nohead linecolor rgb faint, \
		data every ::1 using (shown(VALUE)):(row(0) + aside(0)):(shape(pooled ? 1 : column(SERIES))): \
			(colour(0) + (pooled ? 0x60000000 : 0x18000000)) with points pointtype variable \
			pointsize (pooled ? 0.55 : 0.8) * dot linewidth 1.5 linecolor rgb variable
}
