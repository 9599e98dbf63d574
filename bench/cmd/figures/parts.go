package main

// withoutAVX512 hides from brisk, its peers and the runtime the features that an AVX2 processor lacks.
var withoutAVX512 = []string{"GODEBUG=cpu.avx512f=off,cpu.avx512bw=off,cpu.avx512vl=off"}

var (
	oneCore   = []string{"-cpu=1"}
	largeHeap = []string{"GOGC=1600"} // 64 MiB, since the smallest heap is 4
)

const firstOperations = "^(unmarshal|marshal|decoder|encoder|valid|compact|indent|token)/"

// parts lists all figures, in the order of the page.
var parts = []part{
	{"versions", "the toolchain and the peers", takeVersions},
	{"json", "package json beside its peers, and the chart", chart{rows: firstOperations, image: "performance.svg"}.take},
	{"avx2", "the same without AVX-512", chart{rows: firstOperations, env: withoutAVX512}.take},
	{"purego", "Unmarshal and Marshal without brisk's kernels", chart{rows: "^(un)?marshal/", tags: "purego"}.take},
	{"arena", "Unmarshal into an arena, beside the peers as usual", chart{rows: "^arena-"}.take},
	{"v2", "package json/v2 beside its peers", chart{rows: "^v2-"}.take},
	{"sizes", "documents of 1 to 100 MB", benchmarks(benchmark{pkg: "./json", pattern: "^BenchmarkSize//^(brisk|std|goccy)$", unit: "MB/s"})},
	{"cores", "one core, and then all", benchmarks(
		benchmark{pkg: "./json", pattern: "^BenchmarkParallel//^(brisk|std)$", unit: "MB/s", env: largeHeap, flags: oneCore},
		benchmark{pkg: "./json", pattern: "^BenchmarkParallel//^(brisk|std)$", unit: "MB/s", env: largeHeap},
	)},
	{"first-use", "the first call on a type", benchmarks(benchmark{pkg: "./json", pattern: "^BenchmarkFirstUse$", count: "200x"})},
	{"binary", "what brisk adds to a program's size", takeSize},
	{"gen", "generated allocators and methods", benchmarks(benchmark{pkg: "./gen", pattern: ".", count: "30x"})},
}
