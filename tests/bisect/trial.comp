#version 450
layout(binding = 0) buffer Words { float words[]; };

void main()
{
    words[0] = -max(words[0], words[1]);
}
