// Registers the one function of the Rust library.

#include <stdint.h>

#include <Rinternals.h>
#include <R_ext/Rdynload.h>

SEXP savvy_native__ffi(SEXP name, SEXP arguments, SEXP attend);

// savvy marks a failure in the lowest bit. The rest is a message, or a jump that R had begun.
static SEXP native(SEXP name, SEXP arguments, SEXP attend) {
    uintptr_t result = (uintptr_t) savvy_native__ffi(name, arguments, attend);
    SEXP value = (SEXP) (result & ~(uintptr_t) 1);
    if (result & 1) {
        PROTECT(value);
        if (TYPEOF(value) == CHARSXP) {
            Rf_errorcall(R_NilValue, "%s", CHAR(value));
        }
        R_ContinueUnwind(value);
    }
    return value;
}

static const R_CallMethodDef methods[] = {{"native", (DL_FUNC) &native, 3}, {NULL, NULL, 0}};

void R_init_tieflow(DllInfo *library) {
    R_registerRoutines(library, NULL, methods, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
}
