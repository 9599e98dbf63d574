package silence

var inTest = make(map[bool]int, 100)
