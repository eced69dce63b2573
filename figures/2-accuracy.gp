load "rows.gp"
axis = "Share fully right"
load "shares.gp"
plot data every ::1 using LOW:(row(0)):(column(HIGH) - column(LOW)):(0):(colour(0)) \
		with vectors nohead linewidth 2 linecolor rgb variable, \
	data every ::1 using VALUE:(row(0)):(colour(0)) \
		with points pointtype 7 pointsize 1.15 * dot linecolor rgb variable
