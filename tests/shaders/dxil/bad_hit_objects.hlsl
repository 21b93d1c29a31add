// Where a hit object cannot be, and flags that a ray query does not allow.
//! compile lib_6_9
struct Holder {
    dx::HitObject hit;
};
RaytracingAccelerationStructure scene;
RWByteAddressBuffer bytes;
static Holder kept;                          //! error: cannot hold a hit object
StructuredBuffer<Holder> stored;             //! error: cannot hold a hit object
reordercoherent Buffer<float> read_only;     //! error: only a writable resource
typedef RayQuery<RAY_FLAG_FORCE_OMM_2_STATE> Forced; //! error: RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS

[shader("raygeneration")]
void generate() {
    Holder holder;
    bytes.Load<Holder>(0);                     //! error: no overload
    dx::HitObject::Invoke(holder.hit, holder); //! error: no overload
    MaybeReorderThread(holder.hit);            //! error: undeclared
}
