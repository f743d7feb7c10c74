const { createServer } = require('node:http');

const order = { id: 7 };
const server = createServer((request, response) => {
  response.end(JSON.stringify(order)); // The manual logs at line 5.
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
