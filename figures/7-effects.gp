# Panel 1 holds differences and the others ratios. Column 11 is 1 where the test finds a difference.
panels = 4
row_height = 26
load "rows.gp"

array axes[4] = ["Accuracy, in points", "Seconds, ratio", "Turns, ratio", "Cost, ratio"]
scaled(c) = panel == 1 ? 100 * shown(c) : shown(c) > 0 ? log(column(c)) / log(2) : NaN
further(far, c, most) = abs(scaled(c)) > far ? max(far, min(abs(scaled(c)), most)) : far
# From the estimate to one end of its interval. An end beyond the axis is cut, and gets an arrow.
reach(c, cut) = scaled(c) != scaled(c) || (abs(scaled(c)) > far) != cut ? NaN : \
	max(-far, min(far, scaled(c))) - scaled(VALUE)
do for [p = 1:panels] {
	axis = axes[p]
	load "panel.gp"
	far = 0; known = 0; most = panel == 1 ? 100 : 4
	stats [*:*] [*:*] data every ::1 using (known = known || scaled(VALUE) == scaled(VALUE), \
		far = further(further(further(far, VALUE, 100), LOW, most), HIGH, most), 0) nooutput
	if (!known) { set label "no data" at graph 0.5, 0.5 center front textcolor rgb soft }
	if (panel == 1) {
		far = far <= 25 ? 25 : far <= 50 ? 50 : 100
		set xtics (sprintf("−%d", far) -far, "" -far / 2.0, "0" 0, "" far / 2.0, sprintf("+%d", far) far)
	} else {
		far = max(1, ceil(min(far, 20)))
		set xtics (sprintf("1/%d", 2 ** far) -far, "" -far / 2.0, "1" 0, "" far / 2.0, \
			sprintf("%d", 2 ** far) far)
	}
	set xrange [-far:far]
	unset arrow
	if (known) { set arrow from 0, graph 0 to 0, graph 1 nohead linecolor rgb soft }
	plot for [end = LOW:HIGH] data every ::1 using (scaled(VALUE)):(row(0)):(reach(end, 0)):(0):(colour(0)) \
			with vectors nohead linewidth 2 linecolor rgb variable, \
		for [end = LOW:HIGH] data every ::1 using (scaled(VALUE)):(row(0)):(reach(end, 1)):(0):(colour(0)) \
			with vectors head size screen X(7), 30 fixed linewidth 2 linecolor rgb variable, \
		data every ::1 using (scaled(VALUE)):(row(0)):($11 > 0 ? colour(0) : 0xffffff) \
			with points pointtype 7 pointsize 0.9 * dot linecolor rgb variable, \
		data every ::1 using (scaled(VALUE)):(row(0)):(colour(0)) \
			with points pointtype 6 pointsize 0.9 * dot linewidth 1.5 linecolor rgb variable
}
