#version 450
layout(binding = 0) buffer Data { float x; };

void main() { x = cos(x); }
