/* The conformance cases that fail: the suite, the case and the cause. A failure that is not listed
 * fails its suite, and so does a listed case that passes. */
{"cts-validation", "webgpu:shader,validation,parse,blankspace:bom:include_bom=true",
 "A leading byte-order mark is accepted on purpose, since editors save files with one."},
