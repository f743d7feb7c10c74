let last: number = 0;
export const create = async (name: string) => ({ id: ++last, name });
