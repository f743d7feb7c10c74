package stdlib

import "seq/interp/pool"

// Pool supplies runs with browsers.
type Pool = pool.Pool

// PoolOptions says where those come from.
type PoolOptions = pool.Options

// NewPool returns a pool, which starts nothing until it is asked. The caller must Close it.
func NewPool(options PoolOptions) *Pool { return pool.New(options) }
