# Panel 1 holds differences and the others ratios. Column 11 is 1 where the verdict is a difference.
panels = 4
load "rows.gp"

array axes[4] = ["Right, in points", "Seconds, ratio", "Turns, ratio", "Cost, ratio"]
scaled(c) = panel == 1 ? 100 * shown(c) : shown(c) > 0 ? log(column(c)) / log(2) : NaN
further(far, c) = abs(scaled(c)) > far ? abs(scaled(c)) : far
do for [p = 1:panels] {
	axis = axes[p]
	load "panel.gp"
	far = 0; known = 0
	stats [*:*] [*:*] data every ::1 using (known = known || scaled(VALUE) == scaled(VALUE), \
		far = further(further(further(far, VALUE), LOW), HIGH), 0) nooutput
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
	plot data every ::1 using (scaled(LOW)):(row(0)):(scaled(HIGH) - scaled(LOW)):(0):(colour(0)) \
			with vectors nohead linewidth 2 linecolor rgb variable, \
		data every ::1 using (scaled(VALUE)):(row(0)):($11 > 0 ? colour(0) : 0xffffff) \
			with points pointtype 7 pointsize 0.9 * dot linecolor rgb variable, \
		data every ::1 using (scaled(VALUE)):(row(0)):(colour(0)) \
			with points pointtype 6 pointsize 0.9 * dot linewidth 1.5 linecolor rgb variable
}
