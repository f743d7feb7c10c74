let last: number = 0;
export const next = async (name: string) => ({ id: ++last, name });
