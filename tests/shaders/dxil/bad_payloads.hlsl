// What a stage writes must be read by a later one, and the reverse.
//! compile lib_6_7
struct Plain { float x; };
struct [raypayload] Inner { float x : read(caller) : write(miss); };
struct [raypayload] Outer {
    float lost : write(miss) : read(closesthit); //! error: no later stage reads
    float unset : read(caller);                  //! error: no earlier stage writes
    Plain plain;                                 //! error: needs read() and write()
    Inner inner : read(caller) : write(miss);    //! error: is a payload itself
};
