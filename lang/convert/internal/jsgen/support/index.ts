export * from './data';
export * from './guards';
export * from './http';
export * from './programs';
export * from './sight';
export * from './state';
export * from './values';
export * from './waiting';
