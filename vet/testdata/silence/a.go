package silence

func comments() []any {
	return []any{
		make(map[bool]int, 100), //brisk:ignore maphint it is measured
		make(map[bool]int, 100), // want `room for 100`

		//brisk:ignore readall,maphint
		make(map[bool]int, 100),

		// The reason may come first.
		// brisk:ignore
		make(map[bool]int, 100),

		//brisk:ignore readall
		make(map[bool]int, 100), // want `room for 100`

		//brisk:ignore maphint

		make(map[bool]int, 100), // want `room for 100`
	}
}

// whole is silenced throughout.
//
//brisk:ignore maphint
func whole() any {
	_ = make(map[bool]int, 100)
	return make(map[bool]int, 100)
}
