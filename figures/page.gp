# Opens the page and writes its caption. The program sets `data` (a file's name) and `format`;
# read.gp reads the caption, and the caller sets `width` and `height` in pixels.
ink = "#1c1f24"
soft = "#5a616c"
faint = "#e3e6ea"
margin = 14
X(pixels) = real(pixels) / width
Y(pixels) = 1 - real(pixels) / height

if (format eq "svg") {
	set terminal svg size width, height noenhanced font "sans-serif,12" background "white"
	dot = 1.0
}
if (format eq "png") {
	set terminal pngcairo size 2 * width, 2 * height noenhanced font "sans-serif,12" \
		fontscale 1.5 linewidth 2 background "white"
	dot = 3.0
}
if (format eq "pdf") {
	set terminal pdfcairo size width / 96.0, height / 96.0 noenhanced font "sans-serif,12" \
		fontscale 0.5625 linewidth 0.75 background "white"
	dot = 1.15
}
bold = format eq "svg" ? "sans-serif Bold" : "sans-serif:Bold"
unset key

set label caption[1] at screen X(margin), Y(20) font bold . ",15" textcolor rgb ink
set label caption[2] at screen X(margin), Y(40) textcolor rgb soft
set label caption[3] at screen X(margin), Y(height - 14) font ",11" textcolor rgb soft
