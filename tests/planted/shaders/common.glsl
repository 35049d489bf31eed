// What faults_test.c binds.
layout(binding = 0) uniform Inputs {
    vec4 v, w;
    ivec4 n;
    vec4 rows[4];
    mat4 m, k;
};
layout(binding = 1) buffer Outputs {
    vec4 f[16];
    ivec4 i[8];
    uint counter, maximum;
};
