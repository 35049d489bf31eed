/* A Direct3D 11 program that draws a small landscape in every frame, with a shader for each thing
 * in it and a last pass over the whole picture. It compiles its HLSL as it starts, and runs until
 * it is killed.
 *
 *     x86_64-w64-mingw32-gcc d3d11-scene.c -o scene.exe -ld3d11 -ld3dcompiler -ldxguid
 */
#define COBJMACROS
#include <d3d11.h>
#include <d3dcompiler.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 320, HEIGHT = 240 };

#define CHECK(call) check(call, #call)
#define PIXEL_SHADER(body)                                                                         \
    "float4 main(float4 position : SV_Position, float2 p : TEXCOORD) : SV_Target {" body "}"

/* `p` runs from -1 to 1 over each rectangle. */
static const char vertex_source[] =
    "void main(float4 corner : POSITION, out float4 position : SV_Position,"
    "          out float2 p : TEXCOORD) { position = float4(corner.xy, 0, 1); p = corner.zw; }";

static const struct thing {
    float left, bottom, right, top;
    const char *source;
} things[] = {
    /* The sky. */
    {-1, -0.1f, 1, 1,
     PIXEL_SHADER("return float4(lerp(float3(0.95, 0.8, 0.6), float3(0.2, 0.4, 0.8),"
                  "                   floor(p.y * 6 + 6) / 12), 1);")},
    /* The sun. */
    {0.3f, 0.35f, 0.66f, 0.83f,
     PIXEL_SHADER("return float4(1, 0.9, 0.4, saturate(12 - 12 * dot(p, p)));")},
    /* Two hills. */
    {-1.1f, -0.1f, 0.1f, 0.5f,
     PIXEL_SHADER("return float4(0.3, 0.4, 0.5, saturate(40 * (1 - 2 * abs(p.x) - p.y)));")},
    {-0.3f, -0.1f, 1.1f, 0.25f,
     PIXEL_SHADER("return float4(0.2, 0.45, 0.3, saturate(30 * (1 - 2 * p.x * p.x - p.y)));")},
    /* The ground, whose tiles have dark joints. Its left half has negative coordinates. */
    {-1, -1, 1, -0.1f,
     PIXEL_SHADER("float depth = 4 / (1.6 - p.y);"
                  "float2 place = float2(p.x, 1) * depth * 1.5;"
                  "float2 tile = floor(place); float2 within = place - tile;"
                  "float joint = saturate(1 - 16 * min(within.x, within.y));"
                  "float sum = tile.x + tile.y + 64; float odd = sum - 2 * floor(sum / 2);"
                  "float3 colour = lerp(float3(0.55, 0.3, 0.2), float3(0.9, 0.8, 0.6), odd);"
                  "return float4(lerp(colour, float3(0.2, 0.2, 0.25), joint), 1);")},
    /* A striped pole. */
    {0.62f, -0.55f, 0.68f, 0.1f,
     PIXEL_SHADER("float white = floor(p.y * 4 + 4) - 2 * floor(p.y * 2 + 2);"
                  "return float4(0.9, 0.1 + 0.8 * white, 0.1 + 0.8 * white, 1);")},
    /* The pass over the picture, which darkens its corners. */
    {-1, -1, 1, 1,
     "Texture2D picture; SamplerState nearest;" PIXEL_SHADER(
         "float4 colour = picture.Sample(nearest, float2(0.5 + 0.5 * p.x, 0.5 - 0.5 * p.y));"
         "return float4(colour.rgb * (1 - floor(dot(p, p) * 4) / 40), 1);")},
};

enum { THING_COUNT = sizeof things / sizeof *things };

static ID3D11Device *device;
static ID3D11DeviceContext *context;

static void check(HRESULT result, const char *call)
{
    if (FAILED(result)) {
        fprintf(stderr, "%s gave 0x%lx\n", call, (unsigned long)result);
        exit(1);
    }
}

struct code {
    const void *bytes;
    size_t size;
};

static struct code compile(const char *source, const char *profile)
{
    ID3DBlob *code, *errors = NULL;
    HRESULT result =
        D3DCompile(source, strlen(source), NULL, NULL, NULL, "main", profile, 0, 0, &code, &errors);

    if (errors)
        fwrite(ID3D10Blob_GetBufferPointer(errors), 1, ID3D10Blob_GetBufferSize(errors), stderr);
    check(result, source);
    return (struct code){ID3D10Blob_GetBufferPointer(code), ID3D10Blob_GetBufferSize(code)};
}

static IDXGISwapChain *open_window(void)
{
    DXGI_SWAP_CHAIN_DESC description = {
        .BufferDesc = {WIDTH, HEIGHT, .Format = DXGI_FORMAT_R8G8B8A8_UNORM},
        .SampleDesc.Count = 1,
        .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
        .BufferCount = 1,
        .OutputWindow = CreateWindowA("static", "", WS_POPUP | WS_VISIBLE, 0, 0, WIDTH, HEIGHT,
                                      NULL, NULL, NULL, NULL),
        .Windowed = TRUE,
    };
    IDXGISwapChain *chain;

    CHECK(D3D11CreateDeviceAndSwapChain(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0,
                                        D3D11_SDK_VERSION, &description, &chain, &device, NULL,
                                        &context));
    return chain;
}

static void set_rectangles(void)
{
    static const D3D11_INPUT_ELEMENT_DESC corner = {"POSITION", 0, DXGI_FORMAT_R32G32B32A32_FLOAT};
    struct code code = compile(vertex_source, "vs_4_0");
    float corners[THING_COUNT][4][4];
    const D3D11_BUFFER_DESC description = {sizeof corners, .BindFlags = D3D11_BIND_VERTEX_BUFFER};
    ID3D11VertexShader *shader;
    ID3D11InputLayout *layout;
    ID3D11Buffer *buffer;

    for (size_t i = 0; i < THING_COUNT; i++) {
        const struct thing *t = &things[i];
        const float strip[4][4] = {{t->left, t->bottom, -1, -1},
                                   {t->left, t->top, -1, 1},
                                   {t->right, t->bottom, 1, -1},
                                   {t->right, t->top, 1, 1}};
        memcpy(corners[i], strip, sizeof strip);
    }
    CHECK(ID3D11Device_CreateVertexShader(device, code.bytes, code.size, NULL, &shader));
    CHECK(ID3D11Device_CreateInputLayout(device, &corner, 1, code.bytes, code.size, &layout));
    CHECK(ID3D11Device_CreateBuffer(device, &description, &(D3D11_SUBRESOURCE_DATA){corners},
                                    &buffer));
    ID3D11DeviceContext_VSSetShader(context, shader, NULL, 0);
    ID3D11DeviceContext_IASetInputLayout(context, layout);
    ID3D11DeviceContext_IASetPrimitiveTopology(context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
    ID3D11DeviceContext_IASetVertexBuffers(context, 0, 1, &buffer, &(UINT){sizeof corners[0][0]},
                                           &(UINT){0});
}

static void set_states(void)
{
    const D3D11_BLEND_DESC over = {
        .RenderTarget = {{TRUE, D3D11_BLEND_SRC_ALPHA, D3D11_BLEND_INV_SRC_ALPHA,
                          D3D11_BLEND_OP_ADD, D3D11_BLEND_ONE, D3D11_BLEND_ZERO, D3D11_BLEND_OP_ADD,
                          D3D11_COLOR_WRITE_ENABLE_ALL}}};
    const D3D11_SAMPLER_DESC nearest = {D3D11_FILTER_MIN_MAG_MIP_POINT, D3D11_TEXTURE_ADDRESS_CLAMP,
                                        D3D11_TEXTURE_ADDRESS_CLAMP, D3D11_TEXTURE_ADDRESS_CLAMP};
    const D3D11_VIEWPORT viewport = {0, 0, WIDTH, HEIGHT, 0, 1};
    ID3D11BlendState *blend;
    ID3D11SamplerState *sampler;

    CHECK(ID3D11Device_CreateBlendState(device, &over, &blend));
    CHECK(ID3D11Device_CreateSamplerState(device, &nearest, &sampler));
    ID3D11DeviceContext_OMSetBlendState(context, blend, NULL, ~0u);
    ID3D11DeviceContext_PSSetSamplers(context, 0, 1, &sampler);
    ID3D11DeviceContext_RSSetViewports(context, 1, &viewport);
}

static void draw_into(ID3D11RenderTargetView *target, ID3D11ShaderResourceView *source)
{
    ID3D11DeviceContext_OMSetRenderTargets(context, 0, NULL, NULL);
    ID3D11DeviceContext_PSSetShaderResources(context, 0, 1, &source);
    ID3D11DeviceContext_OMSetRenderTargets(context, 1, &target, NULL);
    ID3D11DeviceContext_ClearRenderTargetView(context, target, ((float[]){0, 0, 0, 1}));
}

int main(void)
{
    IDXGISwapChain *chain = open_window();
    ID3D11PixelShader *shaders[THING_COUNT];
    ID3D11Texture2D *back, *picture;
    ID3D11RenderTargetView *back_target, *picture_target;
    ID3D11ShaderResourceView *picture_source;
    D3D11_TEXTURE2D_DESC description;

    for (size_t i = 0; i < THING_COUNT; i++) {
        struct code code = compile(things[i].source, "ps_4_0");
        CHECK(ID3D11Device_CreatePixelShader(device, code.bytes, code.size, NULL, &shaders[i]));
    }
    CHECK(IDXGISwapChain_GetBuffer(chain, 0, &IID_ID3D11Texture2D, (void **)&back));
    ID3D11Texture2D_GetDesc(back, &description);
    description.BindFlags |= D3D11_BIND_SHADER_RESOURCE;
    CHECK(ID3D11Device_CreateTexture2D(device, &description, NULL, &picture));
    CHECK(ID3D11Device_CreateRenderTargetView(device, (void *)back, NULL, &back_target));
    CHECK(ID3D11Device_CreateRenderTargetView(device, (void *)picture, NULL, &picture_target));
    CHECK(ID3D11Device_CreateShaderResourceView(device, (void *)picture, NULL, &picture_source));
    set_rectangles();
    set_states();

    for (;;) {
        for (MSG message; PeekMessageA(&message, NULL, 0, 0, PM_REMOVE);)
            DispatchMessageA(&message);
        draw_into(picture_target, NULL);
        for (UINT i = 0; i < THING_COUNT; i++) {
            if (i == THING_COUNT - 1)
                draw_into(back_target, picture_source);
            ID3D11DeviceContext_PSSetShader(context, shaders[i], NULL, 0);
            ID3D11DeviceContext_Draw(context, 4, 4 * i);
        }
        CHECK(IDXGISwapChain_Present(chain, 0, 0));
        Sleep(40);
    }
}
