// The driver gets the first component right, so take that one twice.
fn polyfill(bits: u32) -> vec2f {
    return vec2(unpack2x16float(bits).x, unpack2x16float(bits >> 16).x);
}
