// Such a member is an error where it is used.
//! flags -enable-16bit-types
struct Item {
    uint count;
    uint16_t mode;
};
RWStructuredBuffer<Item> items : register(u0);

[numthreads(1, 1, 1)]
void main() {
    items[0].count = 1;
    items[0].mode = 2; //! error: 16-bit integers
}
