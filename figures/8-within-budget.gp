# A row of panels for each split. NOTE is 1 for development and 2 for held-out, VALUE a budget, and
# LOW the share that is right within it.
load "read.gp"
stats data every ::1 using SERIES:NOTE nooutput
setups = int(STATS_max_x)
first_row = int(STATS_min_y)
rows = int(STATS_max_y) - first_row + 1
array names[setups]
array colours[setups]
array headings[2]
do for [s = 1:setups] { names[s] = "" }
stats data every ::1 using (names[int(column(SERIES))] = strcol(SETUP), \
	colours[int(column(SERIES))] = rgb(strcol(COLOUR)), \
	headings[int(column(NOTE))] = strcol(GROUP), 0) nooutput

# The legend has as many set-ups on a line as fit.
width = int(max(760, caption_width))
entry = 60
do for [s = 1:setups] { entry = max(entry, text_width(names[s]) + 52) }
across = int(max(1, (width - 28) / entry))
top = 70 + 18 * ((setups - 1) / across + 1)
row_height = 220
height = top + rows * row_height + 24
load "page.gp"
set dashtype 2 (4, 2)
set dashtype 3 (1.5, 1.5)
set dashtype 4 (5, 1.5, 1.5, 1.5)
dashes(s) = (s - 1) % 4 + 1
do for [s = 1:setups] {
	if (names[s] ne "") {
		x = margin + (s - 1) % across * entry
		y = 66 + 18 * ((s - 1) / across)
		set arrow from screen X(x), Y(y) to screen X(x + 28), Y(y) nohead \
			linewidth 2 dashtype dashes(s) linecolor rgb colours[s]
		set label names[s] at screen X(x + 34), Y(y) textcolor rgb ink
	}
}

set border 3 linecolor rgb soft
set tics nomirror out scale 0.4 textcolor rgb soft
set grid ytics linetype 1 linecolor rgb faint
set ytics 0, 25 format "%.0f%%"
panel_width = (width - margin) / 3.0
set multiplot
do for [row = first_row:first_row + rows - 1] {
	y = top + (row - first_row) * row_height
	set label headings[row] at screen X(margin), Y(y + 4) font bold . ",12" textcolor rgb ink
	do for [panel = 1:3] {
		here(unused) = column(NOTE) == row && column(PANEL) == panel
		largest = 0
		axis = word("Seconds Turns Cost", panel) . ": no data"
		stats [*:*] [*:*] data every ::1 using (largest = here(0) ? max(largest, column(VALUE)) : largest, \
			axis = here(0) ? strcol(LABEL) : axis, 0) nooutput
		rough = (largest > 0 ? largest : 1) / 3.0
		tens = 10.0 ** floor(log10(rough))
		step = tens * (rough <= tens ? 1 : rough <= 2 * tens ? 2 : rough <= 5 * tens ? 5 : 10)
		step = panel == 2 ? max(1, step) : step
		axis_end = step * ceil(3.05 * rough / step)
		set lmargin at screen X((panel - 1) * panel_width + 56)
		set rmargin at screen X(panel * panel_width - 8)
		set tmargin at screen Y(y + 22)
		set bmargin at screen Y(y + row_height - 52)
		set xtics 0, step format (largest > 0 ? "%.10g" : "")
		set label axis at graph 0.5, screen Y(y + row_height - 16) center textcolor rgb ink

		# Each curve is sampled at 201 budgets, so that it starts at 0 and runs to the edge.
		array shares[setups * 201]
		do for [i = 1:|shares|] { shares[i] = 0 }
		stats [*:*] [*:*] data every ::1 using (here(0) ? shares[201 * int(column(SERIES) - 1) + 1 + \
			ceil(200 * column(VALUE) / axis_end - 1e-9)] = column(LOW) : 0) nooutput
		do for [i = 2:|shares|] { if (i % 201 != 1) { shares[i] = max(shares[i], shares[i - 1]) } }
		plot [0:axis_end] [-1:102] for [s = 1:setups] shares every ::201 * (s - 1)::201 * s - 1 \
			using (axis_end * (($1 - 1) - 201 * (s - 1)) / 200):(shares[201 * s] > 0 ? 100 * $2 : NaN) with lines \
			linewidth 2 dashtype dashes(s) linecolor rgb (names[s] ne "" ? colours[s] : 0)
		unset label
		unset arrow
	}
}
unset multiplot
