// The inside of a broken thing. The grain is a function of the position in the unbroken thing,
// so it runs on from one cut face to the next and needs no UVs.
shader_type spatial;

uniform vec3 color : source_color = vec3(0.78, 0.74, 0.68);
// Grains to the metre.
uniform float fineness = 120.0;
uniform float contrast : hint_range(0.0, 1.0) = 0.45;

varying vec3 place;

float speck(vec3 cell) {
	uvec3 bits = uvec3(ivec3(cell) + 32768) * uvec3(1597u, 51749u, 924133u);
	uint mixed = bits.x ^ bits.y ^ bits.z;
	mixed = (mixed ^ (mixed >> 9u)) * 747796405u;
	return float((mixed >> 12u) & 1023u) / 1023.0;
}

float layer(vec3 cell, vec2 share) {
	float near = mix(speck(cell), speck(cell + vec3(1.0, 0.0, 0.0)), share.x);
	float far = mix(speck(cell + vec3(0.0, 1.0, 0.0)), speck(cell + vec3(1.0, 1.0, 0.0)), share.x);
	return mix(near, far, share.y);
}

float noise(vec3 point) {
	vec3 cell = floor(point);
	vec3 share = smoothstep(0.0, 1.0, point - cell);
	return mix(layer(cell, share.xy), layer(cell + vec3(0.0, 0.0, 1.0), share.xy), share.z);
}

void vertex() {
	place = VERTEX * fineness;
}

void fragment() {
	// Grains that are smaller than a pixel would only shimmer.
	float sharpness = clamp(1.5 - length(fwidth(place)), 0.0, 1.0);
	float grain = mix(0.5, noise(place), sharpness) + noise(place * 0.23) - 1.0;
	ALBEDO = color * (1.0 + contrast * grain);
	ROUGHNESS = 1.0;
}
