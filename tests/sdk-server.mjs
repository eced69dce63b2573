// Servers made with the official MCP SDKs, for tests. Each has the tool `echo`.
//   modern-stdio, modern   only the handshake of 2026-07-28
//   redirects              answers 307, as a FastMCP mount does
//   forgets                ends its session after each call
//   resumes                closes a call's stream before the result
//   asks                   pings over the GET stream, and waits for the answer
//   sse                    the transport of 2024
// Those over HTTP print their URL.
import http from 'node:http';
import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import * as modern from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';

const kind = process.argv[2];
const sessions = new Map();
const events = [];

const eventStore = {
	storeEvent: async (stream, message) => String(events.push({ stream, message })),
	async replayEventsAfter(last, { send }) {
		const { stream } = events[last - 1];
		for (const [at, event] of events.entries())
			if (at >= last && event.stream === stream) await send(String(at + 1), event.message);
		return stream;
	},
};

function make(Server) {
	const made = new Server({ name: kind, version: '1' });
	made.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }, call) => {
		if (kind === 'forgets') sessions.clear();
		if (kind === 'resumes') call.closeSSEStream();
		if (kind === 'asks') await made.server.ping();
		return { content: [{ type: 'text', text: `heard ${text}` }] };
	});
	return made;
}

async function streamable(request, response) {
	const id = request.headers['mcp-session-id'];
	if (kind === 'redirects' && request.url === '/mcp')
		return response.writeHead(307, { location: '/mcp/' }).end();
	if (id) return sessions.get(id)?.handleRequest(request, response) ?? response.writeHead(404).end();
	const transport = new StreamableHTTPServerTransport({
		sessionIdGenerator: randomUUID,
		onsessioninitialized: (made) => sessions.set(made, transport),
		...(kind === 'resumes' && { eventStore, retryInterval: 100 }),
	});
	await make(McpServer).connect(transport);
	return transport.handleRequest(request, response);
}

function sse(request, response) {
	if (request.method === 'POST')
		return sessions.get(request.url.split('=')[1]).handlePostMessage(request, response);
	const transport = new SSEServerTransport('/messages', response);
	sessions.set(transport.sessionId, transport);
	return make(McpServer).connect(transport);
}

const makeModern = () => make(modern.McpServer);
const handlers = { sse, modern: toNodeHandler(modern.createMcpHandler(makeModern, { legacy: 'reject' })) };

if (kind === 'modern-stdio') serveStdio(makeModern, { legacy: 'reject' });
else
	http.createServer(handlers[kind] ?? streamable).listen(0, '127.0.0.1', function () {
		console.log(`http://127.0.0.1:${this.address().port}/mcp`);
	});
