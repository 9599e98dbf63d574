package main

// withoutAVX512 hides from brisk, its peers and the runtime the features that an AVX2 processor lacks.
var withoutAVX512 = []string{"GODEBUG=cpu.avx512f=off,cpu.avx512bw=off,cpu.avx512vl=off"}

var (
	oneCore   = []string{"-cpu=1"}
	largeHeap = []string{"GOGC=1600"} // 64 MiB, since the smallest heap is 4
)

// The usual metrics.
const (
	speed   = "MB/s"
	elapsed = "ns/op"
)

const firstOperations = "^(unmarshal|marshal|decoder|encoder|valid|compact|indent|token)/"

// parts lists all figures, in the order of the page.
var parts = []part{
	{"versions", "the toolchain and the peers", takeVersions},
	{"json", "package json beside its peers, and the chart", chart{rows: firstOperations, image: "performance.svg"}.take},
	{"avx2", "the same without AVX-512", chart{rows: firstOperations, env: withoutAVX512}.take},
	{"twin", "Marshal without the kernel for programs, as on arm64", chart{rows: "^marshal/", tags: "noencodekernel"}.take},
	{"arena", "Unmarshal into an arena, beside the peers as usual", chart{rows: "^arena-"}.take},
	{"v2", "package json/v2 beside its peers", chart{rows: "^v2-"}.take},
	{"corners", "values that are hard to encode fast", benchmarks(benchmark{pkg: "./json", pattern: "MarshalCorners$", units: speed, flags: oneCore})},
	{"methods", "streaming methods, and calls on a coder", benchmarks(
		benchmark{pkg: "./json", pattern: "(.*StreamingMethods|MarshalEncode|MarshalWriteOneMethod)$", units: elapsed, flags: oneCore},
		benchmark{pkg: "./beyond", pattern: "V2Streams$", units: speed, flags: oneCore},
	)},
	{"sizes", "documents of 1 to 100 MB", benchmarks(benchmark{pkg: "./json", flags: oneCore, pattern: "Size//^(brisk|std|goccy)$", units: speed})},
	{"cores", "one core, and then all", benchmarks(
		benchmark{pkg: "./json", pattern: "Parallel//^(brisk|std)$", units: speed, env: largeHeap, flags: oneCore},
		benchmark{pkg: "./json", pattern: "Parallel//^(brisk|std)$", units: speed, env: largeHeap},
	)},
	{"first-use", "the first call on a type", benchmarks(benchmark{pkg: "./json", pattern: "FirstUse$", count: "200x"})},
	{"binary", "what brisk adds to a program's size", takeSize},
	{"options", "ZeroCopy, the checks and unions", benchmarks(
		benchmark{pkg: "./beyond", pattern: "(ZeroCopy|Checks|Union|UnionCost)$", units: speed, flags: oneCore},
		benchmark{pkg: "./json", pattern: "MarshalUnion$", units: elapsed, flags: oneCore},
	)},
	{"gen", "generated allocators and methods", benchmarks(benchmark{pkg: "./gen", count: "40x"})},
	{"streams", "records, tokens and writers", benchmarks(
		benchmark{pkg: "./beyond", pattern: "(Records|Writers|Tokens)$", units: speed, flags: oneCore},
		benchmark{pkg: "./beyond", pattern: "ShortStreams$", units: elapsed, flags: oneCore},
	)},
	{"gigabyte", "memory and cores on 1 GB of records", benchmarks(
		benchmark{pkg: "./beyond", pattern: "Gigabyte$", count: "1x"},
		benchmark{pkg: "./beyond", pattern: "AllCores$", units: speed, count: "1x"},
	)},
	{"get", "one value by its pointer", benchmarks(benchmark{pkg: "./beyond", pattern: "Get$", units: elapsed, flags: oneCore})},
	{"documents", "reading and editing without structs", benchmarks(
		benchmark{pkg: "./documents", pattern: "/(records|tweets)", units: elapsed, flags: oneCore},
	)},
	{"http", "handlers, clients and events, in process", benchmarks(
		benchmark{pkg: "./http", pattern: "(Handler|GzippedRequest|Response|Stream|NDJSON)$", units: elapsed},
		benchmark{pkg: "./http", pattern: "(Read|Write)Events$", units: speed},
	)},
	{"http-load", "handlers and the proxy over loopback", benchmarks(
		benchmark{pkg: "./http", pattern: "Load$", units: "req/s p99-ms"},
		benchmark{pkg: "./http", pattern: "Proxy$", units: "cpu-ns/op"},
	)},
	{"logging", "slogjson beside other handlers", benchmarks(benchmark{pkg: "./log", units: elapsed})},
	{"buf", "reading, building and batching", benchmarks(
		benchmark{pkg: "./buf", pattern: "(ReadAll|Build|Lines)$", units: elapsed},
		benchmark{pkg: "./buf", pattern: "HundredReads$", count: "1x"},
	)},
	{"vet", "what each piece of advice gains", benchmarks(benchmark{pkg: "./advice", units: elapsed})},
	{"postgres", "rows to JSON", benchmarks(
		benchmark{pkg: "./pg", pattern: "ManyRows$", units: elapsed, count: "9x"},
		benchmark{pkg: "./pg", pattern: "FewRows$", count: "1500x"},
		benchmark{pkg: "./pg", pattern: "(TextMode|Formats|AlreadyJSON)$"},
		benchmark{pkg: "./pg", pattern: "LongResult$", count: "1x"},
	)},
	{"postgres-load", "JSON to rows", benchmarks(
		benchmark{pkg: "./pg", pattern: "Load(FewRows)?$", units: "ns/op cpu-ns/op", count: "1x"},
		benchmark{pkg: "./pg", pattern: "LoadCommand$", units: elapsed, count: "2x"},
	)},
	{"fetch", "downloads beside curl and aria2c", benchmarks(
		benchmark{pkg: "./fetch", pattern: "Files$", units: "ns/op cpu-ms/op", count: "3x"},
	)},
	{"fetch-more", "downloads over HTTP/2, into memory and as streams", benchmarks(
		benchmark{pkg: "./fetch", pattern: "FilesHTTP2$", units: elapsed, count: "2x"},
		benchmark{pkg: "./fetch", pattern: "(Memory|Stream)$", units: "cpu-ms/op", count: "2x"},
	)},
}
