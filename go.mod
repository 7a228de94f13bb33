module runnel.example/runnel

go 1.26
