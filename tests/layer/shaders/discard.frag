#version 450
layout(location = 0) in flat float value;
layout(location = 0) out float color;

void main()
{
    if (value > 0)
        discard;
    color = value;
}
