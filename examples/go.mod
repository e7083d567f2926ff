module examples

go 1.26.8
