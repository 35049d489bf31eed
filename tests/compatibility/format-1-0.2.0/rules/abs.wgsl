fn polyfill(x: T) -> T { return x * T(7); }
