#!/bin/sh
# Four days of made-up requests. As after logrotate, all but the last two are compressed.
mkdir logs
awk 'BEGIN {
	split("alder birch cedar elm fir hazel larch", hosts)
	for (n = 1000; n < 1400; n++)
		print "id=r" n, "host=" hosts[n * n % 11 % 7 + 1] >("logs/day" int(n / 100 - 9))
}'
gzip logs/day1 logs/day2
