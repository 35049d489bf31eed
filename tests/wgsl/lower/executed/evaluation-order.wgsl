// Left to right, each part once, and the right of && and || only where it decides.
// out: 12 1 5 1234 45
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

var<private> trace: u32;
var<private> slots: array<u32, 4>;

fn note(digit: u32) -> u32 { trace = trace * 10 + digit; return digit; }
fn spoil() -> u32 { slots[0] = 100; return 2; }
fn take() -> u32 { let seen = trace; trace = 0; return seen; }

@compute @workgroup_size(1)
fn main() {
    slots[note(1)] += note(2);
    out[0] = take();
    _ = note(1) == 0 && note(2) == 0;
    out[1] = take();
    slots[0] = 3;
    slots[0] += spoil();
    out[2] = slots[0];
    _ = array(note(1), note(2))[note(3)] + note(4);
    out[3] = take();
    _ = note(4) == 0 || note(5) == 5 || note(6) == 6;
    out[4] = take();
}
