// A chain of `else if` that is longer than drivers can nest.
// in: 0 31 32 33 79 81 89 90
// out: 200 131 132 233 179 281 189 7
@group(0) @binding(0) var<storage> in: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

fn choose(n: u32) -> u32 {
    var r = 0u;
    if n == 0 { r = 200; } else if n == 1 { return 101; } else if n == 2 { return 102; }
    else if n == 3 { r = 203; } else if n == 4 { return 104; } else if n == 5 { return 105; }
    else if n == 6 { r = 206; } else if n == 7 { return 107; } else if n == 8 { return 108; }
    else if n == 9 { r = 209; } else if n == 10 { return 110; } else if n == 11 { return 111; }
    else if n == 12 { r = 212; } else if n == 13 { return 113; } else if n == 14 { return 114; }
    else if n == 15 { r = 215; } else if n == 16 { return 116; } else if n == 17 { return 117; }
    else if n == 18 { r = 218; } else if n == 19 { return 119; } else if n == 20 { return 120; }
    else if n == 21 { r = 221; } else if n == 22 { return 122; } else if n == 23 { return 123; }
    else if n == 24 { r = 224; } else if n == 25 { return 125; } else if n == 26 { return 126; }
    else if n == 27 { r = 227; } else if n == 28 { return 128; } else if n == 29 { return 129; }
    else if n == 30 { r = 230; } else if n == 31 { return 131; } else if n == 32 { return 132; }
    else if n == 33 { r = 233; } else if n == 34 { return 134; } else if n == 35 { return 135; }
    else if n == 36 { r = 236; } else if n == 37 { return 137; } else if n == 38 { return 138; }
    else if n == 39 { r = 239; } else if n == 40 { return 140; } else if n == 41 { return 141; }
    else if n == 42 { r = 242; } else if n == 43 { return 143; } else if n == 44 { return 144; }
    else if n == 45 { r = 245; } else if n == 46 { return 146; } else if n == 47 { return 147; }
    else if n == 48 { r = 248; } else if n == 49 { return 149; } else if n == 50 { return 150; }
    else if n == 51 { r = 251; } else if n == 52 { return 152; } else if n == 53 { return 153; }
    else if n == 54 { r = 254; } else if n == 55 { return 155; } else if n == 56 { return 156; }
    else if n == 57 { r = 257; } else if n == 58 { return 158; } else if n == 59 { return 159; }
    else if n == 60 { r = 260; } else if n == 61 { return 161; } else if n == 62 { return 162; }
    else if n == 63 { r = 263; } else if n == 64 { return 164; } else if n == 65 { return 165; }
    else if n == 66 { r = 266; } else if n == 67 { return 167; } else if n == 68 { return 168; }
    else if n == 69 { r = 269; } else if n == 70 { return 170; } else if n == 71 { return 171; }
    else if n == 72 { r = 272; } else if n == 73 { return 173; } else if n == 74 { return 174; }
    else if n == 75 { r = 275; } else if n == 76 { return 176; } else if n == 77 { return 177; }
    else if n == 78 { r = 278; } else if n == 79 { return 179; } else if n == 80 { return 180; }
    else if n == 81 { r = 281; } else if n == 82 { return 182; } else if n == 83 { return 183; }
    else if n == 84 { r = 284; } else if n == 85 { return 185; } else if n == 86 { return 186; }
    else if n == 87 { r = 287; } else if n == 88 { return 188; } else if n == 89 { return 189; }
    else { r += 7; }
    return r;
}

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) lane: u32) { out[lane] = choose(in[lane]); }
