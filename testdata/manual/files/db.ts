interface User { id: number; name: string }

const users: User[] = [];

export async function createUser(name: string): Promise<User> {
  const user = { id: users.length + 1, name };
  users.push(user);
  return user;
}

export const countUsers = () => users.length;

export const wipe = () => users.splice(0);
