package stdlib

import "seq/interp/pool"

// Pool supplies runs with browsers, and PoolOptions says where those come from.
type (
	Pool        = pool.Pool
	PoolOptions = pool.Options
)

// NewPool returns a pool, which starts nothing until it is asked. The caller must Close it.
func NewPool(options PoolOptions) *Pool { return pool.New(options) }
