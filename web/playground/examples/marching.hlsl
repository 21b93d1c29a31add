// Each ray steps by its distance to the nearest surface, until it lands.
// Move the pointer over the picture to walk around.
cbuffer Scene : register(b0) {
    float2 resolution;
    float2 mouse;
    float time;
    float melt;
};

float smooth_min(float a, float b, float width) {
    float overlap = max(width - abs(a - b), 0) / width;
    return min(a, b) - overlap * overlap * width / 4;
}

float distance_to_shape(float3 p) {
    float ring = length(float2(length(p.xz) - 0.9, p.y - 0.7)) - 0.2;
    float ball = distance(p, float3(0.5 * sin(time), 1.1 + 0.5 * cos(time), 0)) - 0.5;
    return smooth_min(ring, ball, 0.01 + melt);
}

float distance_to_scene(float3 p) {
    return min(distance_to_shape(p), p.y);
}

float3 normal_at(float3 p) {
    const float2 e = float2(0.002, 0);
    return normalize(float3(distance_to_scene(p + e.xyy), distance_to_scene(p + e.yxy),
                            distance_to_scene(p + e.yyx)) - distance_to_scene(p));
}

// A ray that passes close to the shape is partly in its shadow.
float light_reaching(float3 p, float3 to_light) {
    float light = 1;
    for (float travelled = 0.05; travelled < 4 && light > 0.01;) {
        float gap = distance_to_shape(p + to_light * travelled);
        light = min(light, 8 * gap / travelled);
        travelled += max(gap, 0.05);
    }
    return saturate(light);
}

float4 main(float4 pixel : SV_Position) : SV_Target {
    float2 screen = (pixel.xy - resolution / 2) / resolution.y;
    float angle = 6 * (mouse.x / resolution.x - 0.5);
    float3 eye = float3(4 * sin(angle), 2.4, -4 * cos(angle));
    float3 ahead = normalize(float3(0, 0.9, 0) - eye);
    float3 right = normalize(cross(float3(0, 1, 0), ahead));
    float3 ray = normalize(1.4 * ahead + screen.x * right - screen.y * cross(ahead, right));

    float travelled = 0;
    for (int i = 0; i < 64 && travelled < 30; i++) {
        float gap = distance_to_scene(eye + ray * travelled);
        if (gap < 0.001 * travelled)
            break;
        travelled += gap;
    }

    float3 p = eye + ray * travelled, normal = normal_at(p);
    float3 to_light = normalize(float3(0.7, 0.9, -0.4));
    bool is_floor = p.y < distance_to_shape(p);
    float3 paint = is_floor ? 0.4 + 0.08 * ((int(floor(p.x)) + int(floor(p.z))) & 1)
                            : float3(0.8, 0.22, 0.04);
    float sun = saturate(dot(normal, to_light)) * light_reaching(p, to_light);
    float shine = pow(saturate(dot(reflect(ray, normal), to_light)), 40);
    float3 colour = paint * (sun + float3(0.15, 0.2, 0.3) * (1 + 0.5 * normal.y)) + shine * sun;
    colour = lerp(colour, float3(0.5, 0.6, 0.75), smoothstep(4, 18, travelled));
    return float4(sqrt(colour), 1);
}
