// An array of structs, updated in place.
// global: 262144
// arg: inout float 1835008 -1 1
// arg: value float 0.01
// tolerance: 1e-5
typedef struct {
  float x, y, z, u, v, w, mass;
} Particle;
kernel void run(global Particle* all, float dt) {
  global Particle* p = all + get_global_id(0);
  p->v -= 9.8f * dt * p->mass;
  p->x += p->u * dt;
  p->y += p->v * dt;
  p->z += p->w * dt;
  if (p->y < 0.0f) p->y = -p->y, p->v *= -0.5f;
}
