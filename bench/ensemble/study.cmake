set(borrowed_sources bench/reduce_loop/alignment.cpp bench/reduce_loop/f84_model.cpp)
