# VALUE is the final share and LOW the first.
load "rows.gp"
axis = "Share of runs fully right"
load "shares.gp"
plot data every ::1 using LOW:(row(0)):(column(VALUE) - column(LOW)):(0):(colour(0)) \
		with vectors nohead linewidth 2 linecolor rgb variable, \
	data every ::1 using LOW:(row(0)) with points pointtype 7 pointsize 1.5 * dot linecolor rgb "white", \
	data every ::1 using LOW:(row(0)):(colour(0)) \
		with points pointtype 6 pointsize 1.5 * dot linewidth 1.5 linecolor rgb variable, \
	data every ::1 using VALUE:(row(0)):(colour(0)) \
		with points pointtype 7 pointsize 0.95 * dot linecolor rgb variable
