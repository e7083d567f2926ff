module earlylog

go 1.27
