#version 450
// One log2, inside a call, a switch, a branch and a loop, between chains of other work.
layout(binding = 0) readonly buffer In { float a[4]; };
layout(binding = 1) buffer Out { float o[4]; };

float shade(float x, int kind)
{
    switch (kind) {
    case 1:
        return x * x;
    case 0:
        return log2(x + a[1]) * 3.0;
    case 2:
        x = -x;
    default:
        return x + 1.0;
    }
}

void main()
{
    float sum = a[2];

    o[1] = sqrt(a[3]);
    for (int i = 0; i < 4; i++) {
        if (a[i] > 100.0)
            break;
        if (a[i] > 0.0 && sum < 1000.0)
            sum += shade(a[i] * 2.0, i);
    }
    o[0] = sum * a[0] + a[3];
    o[2] = exp2(a[0]);
}
