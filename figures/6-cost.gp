# VALUE is the cost of one run, and LOW the mean of its row.
row_height = 34
load "rows.gp"
axis = "US dollars per run"
load "panel.gp"
set xrange [0:axis_end]
set xtics step format "$%." . max(2, -floor(log10(step) + 1e-9)) . "f"
plot data every ::1 using VALUE:(row(0) + jitter(0)): \
		(colour(0) + (records > 1000 ? 0xa0000000 : 0x50000000)) with points pointtype 7 \
		pointsize (records > 1000 ? 0.4 : 0.65) * dot linecolor rgb variable, \
	data every ::1 using LOW:(starts_row(int($0) + 1) ? row(0) - 14 : NaN):(0):(28) \
		with vectors nohead linewidth 2 linecolor rgb ink
